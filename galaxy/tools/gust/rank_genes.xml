<tool id="gust_rank_genes" name="GUST rank genes" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by their likeness to known cancer genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-rank-genes --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-rank-genes '$properties'
            @MODEL@
            #if $orthologues
                --orthologues '$orthologues'
            #end if
            @THREADS@
            --out out/ranking.tsv
    ]]></command>
    <inputs>
        <param name="properties" type="data" format="tabular" label="Table of gene properties" help="From GUST gene properties."/>
        <expand macro="model" registered="gust-ranker"/>
        <expand macro="orthologues" help="With it, another species' genes are ranked by their human orthologues."/>
    </inputs>
    <outputs>
        <expand macro="table" name="ranking" label="ranking" columns="@RANKING_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="properties" value="properties.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="ranker.skops" ftype="zip"/>
            </conditional>
            <expand macro="output_has" name="ranking" pattern="\nONC1\t.*\tknown\t"/>
        </test>
        <test expect_num_outputs="1">
            <param name="properties" value="properties.tsv" ftype="tabular"/>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="ranker.skops" ftype="npz"/>
            </conditional>
            <param name="orthologues" value="rat_orthologues.csv" ftype="csv"/>
            <expand macro="output_has" name="ranking" pattern="\nRat_ONC1\t.*\tONC1\ttrue"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It scores every gene by how much its properties resemble those of known cancer genes, with a model from
*GUST train ranker*. A known gene is scored by a model that never saw its label.

The score is a second line of evidence for a shortlist, and *GUST run* can show it beside each call. Do
not take a low score as evidence against a gene that few have studied.

**Output**

@RANKING_HELP@
    ]]></help>
    <expand macro="ranking_citations"/>
</tool>
